"""The built-in faces, made from the MakeHuman mesh."""
