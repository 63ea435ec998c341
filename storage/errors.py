class StorageError(Exception):
    """The text is written for the operator."""


class SaveFailed(StorageError):
    """Nothing of the unit was saved."""


class SaveUncertain(SaveFailed):
    """The commit failed while syncing, or its answer was lost. The unit may still turn up."""


class Unreachable(SaveFailed):
    """A read failed because the database's server is away, so whatever needed it was not done."""


class Unavailable(StorageError):
    """The disk or a lock is in the way, which may pass."""


class UnusableDatabase(StorageError):
    """The file cannot be used as it is, and has been left untouched."""


class Damaged(UnusableDatabase):
    pass


class WrongKey(UnusableDatabase):
    pass
