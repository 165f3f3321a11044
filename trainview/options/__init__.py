"""Every option, declared once. Scene files, the command line and Python all read these classes.

Nothing here imports NumPy, so that `--help` is quick.
"""
