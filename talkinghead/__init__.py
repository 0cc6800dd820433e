"""Video of a 3D face that speaks and acts a written dialogue or a voice recording."""
