from bot.formats.export.scope import RecordKind

KINDS: tuple[RecordKind, ...] = ()
