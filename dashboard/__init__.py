"""The dashboard and the command line: everything that presents the results of `core`."""
