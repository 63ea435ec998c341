"""All SQL, the migrations, backups and recovery. Start at `database`."""
