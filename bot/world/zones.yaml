# The zones, in the order of the path. What is found in them is in lore.yaml.
# Members' rows refer to a zone by its name, so a released name never changes.
name: The Eleven Days

zones:
  - name: Thursday Landing
    complexity: 80
    emotion: curiosity
    landmark: boat
    arrival: A stone quay that smells of tar and September. The ferry has just left. It has always just left.
  - name: Dead Letter Office
    complexity: 95
    emotion: affection
    landmark: letter
    arrival: Pigeonholes to the ceiling, for post that was promised by a date which never came. The stove is warm.
  - name: Leap Second Sands
    complexity: 110
    emotion: excitement
    landmark: hourglass
    arrival: The beach ticks faintly as it dries. Walk on the dark sand; the pale has not happened yet.
  - name: Nine-Minute Marsh
    complexity: 125
    emotion: frustration
    landmark: reeds
    arrival: Warm, soft and very hard to get out of. Somewhere a bell starts, and is slapped quiet.
  - name: Counting House
    complexity: 145
    emotion: defensiveness
    landmark: columns
    arrival: The only door on the island with a lock. The key is in it, on the outside, with a label.
  - name: Two-Friday Market
    complexity: 170
    emotion: jealousy
    landmark: tent
    arrival: Every stall is here twice, and each swears that the other is the copy.
  - name: Wedding Orchard
    complexity: 205
    emotion: vulnerability
    landmark: tree
    arrival: Forty chairs stand in rows under the pear trees. The grass between them is kept cut.
  - name: February Thirtieth
    complexity: 250
    emotion: loneliness
    landmark: peak
    arrival: One day's snow on one small mountain, and a single line of footprints going up.
  - name: Decimal Works
    complexity: 310
    emotion: confidence
    landmark: wheel
    arrival: Ten chimneys, ten doors, and a hooter that goes at five o'clock, which is noon.
  - name: Sleeper's Cave
    complexity: 390
    emotion: curiosity
    landmark: cave
    arrival: A sign asks you to leave your watch in the basket. There are a great many in the basket.
  - name: The Long Year
    complexity: 480
    emotion: excitement
    landmark: pines
    arrival: A forest of umbrella pines, older than the rest of the island. It takes longer to cross than it is wide.
  - name: Keeper's Light
    complexity: 600
    emotion: affection
    landmark: lighthouse
    arrival: Ninety-six steps, one for each quarter of an hour. The beam points inland, and a little down.

islet_arrival: You row out to a place that you knew before. It has drifted in from another map, and things have washed up on it.

# What an emotion above 0.65 puts on the zones that have its tag. domain/world/model.py explains the effects.
weather:
  curiosity: {type: Low tide, effect: more}
  affection: {type: Lamps lit, effect: more}
  excitement: {type: Spring tide, effect: double}
  confidence: {type: Full steam, effect: double}
  frustration: {type: Squall, effect: drift}
  jealousy: {type: Crosswind, effect: drift}
  loneliness: {type: Still air, effect: drift}
  vulnerability: {type: Thaw, effect: secret}
  defensiveness: {type: Stocktaking, effect: secret}
