class LabError(Exception):
    """Something the user can put right. The message is shown as it is, without a traceback."""
