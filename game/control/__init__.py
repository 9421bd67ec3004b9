"""The core: commands go in, snapshots and events come out, in fixed steps."""
