"""What is measured of each detection: its shape, and its brightness in the microscope's images."""
