"""Everything that is worked out from an Analysis, each thing once. The sections present it."""
