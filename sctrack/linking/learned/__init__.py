"""The default linker: scene -> candidates -> network -> evidence -> selection."""
