"""What an installation needs: the doctor's checks, the invite link and autostart. Start at `checks.py`."""
