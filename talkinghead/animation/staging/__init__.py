"""Where the actors stand, whom they attend to, and what the camera shows."""
