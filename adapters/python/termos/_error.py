class Error(Exception):
    """Something that the user must hear. The message can be shown as it stands."""

    __module__ = "termos"
