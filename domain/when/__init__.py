"""Reads the times that people type, in English. In doubt it refuses or asks.

A text becomes an instant in four steps. Take "Next fri at 3":

1. `scanning` tidies the text and tries every form (a pattern and its reader) at each word. The forms are in
   `clocks` (times of day), `days` (days, dates, holidays) and `lengths` (lengths and repeats).
2. Each match becomes a piece, here a NamedDay and a TimeOfDay. Their types are in `pieces`.
3. `phrase` checks that the pieces agree, and finds the instant that they name in the member's zone.
4. `reading` adds any repeat, and refuses a time in the past.

Each kind of text has its own way in:

    reading      read_when      the options of /remind
    requests     reminders_in   "remind me to call mum at 6"; `request_time` and `request_text` split it
    corrections  read_answer    the answer to "when?", and "at 8, no, 9"
    moves        move_in        "push it back an hour"
    selection    selection_in   "my 5pm alarm"
    ranges       mentions_in    any days in a text: "from the 3rd to the 10th"
    periods      period_in      "how did I do last week"
    periods      length_in      "pause until 3", and past_span_in for "read for an hour yesterday"
    stretches    stretch_in     an appointment in a memory: "dentist tomorrow 3-4"
"""
