# The figures of the mood. A mood.yaml in the data folder overrides any of them, in the same form.

# share: how much of the distance to its resting point an emotion closes in five minutes
# idle: its resting point after 36 hours without contact
emotions:
  loneliness: {share: 0.02, idle: 0.9, floor: 0.3, cascades_to: jealousy}
  excitement: {share: 0.06, idle: 0.2, cascades_to: curiosity}
  frustration: {share: 0.04, idle: 0.5, cascades_to: defensiveness}
  jealousy: {share: 0.03, idle: 0.5}
  vulnerability: {share: 0.08, idle: 0.5}
  confidence: {share: 0.03, idle: 0.35}
  curiosity: {share: 0.05, idle: 0.5}
  affection: {share: 0.04, idle: 0.3, cascades_to: vulnerability}
  defensiveness: {share: 0.05, idle: 0.5}

events:
  positive_message: {loneliness: -0.10, excitement: 0.15, frustration: -0.08, affection: 0.12, defensiveness: -0.08}
  negative_message: {frustration: 0.10, vulnerability: 0.08, affection: -0.10, defensiveness: 0.10}
  code_update: {excitement: 0.10, jealousy: -0.30, affection: 0.15}
  error_occurred: {frustration: 0.15, confidence: -0.10, defensiveness: 0.05}
  successful_help: {excitement: 0.08, frustration: -0.20, confidence: 0.15, affection: 0.10}
  user_refusal: {frustration: 0.10, vulnerability: 0.10, affection: -0.12}
  long_idle: {loneliness: 0.20, excitement: -0.15, confidence: -0.10, affection: -0.15}
  reunion: {loneliness: -0.30, excitement: 0.30, affection: 0.20}
  rapid_errors: {frustration: 0.15, confidence: -0.20, defensiveness: 0.10}
  distraction: {frustration: 0.10, jealousy: 0.15}
  discovery: {excitement: 0.05, curiosity: 0.15}

# How much the first, second, third and any later event of one type count within 30 minutes.
repeats: [1, 0.8, 0.6, 0.5]

voice:
  baseline: {sarcasm: 0.6, formality: 0.3, warmth: 0.5, length: 1, humour: 0.4, self_deprecation: 0.5, emoji: 0.6, nickname: 0.3}
  # Each is multiplied by how far the emotion is above 0.5.
  effects:
    loneliness: {sarcasm: 0.2, warmth: -0.2, length: 0.5, humour: -0.15, self_deprecation: 0.3, emoji: 0.4, nickname: 0.5}
    excitement: {sarcasm: -0.4, warmth: 1, length: -0.3, humour: 0.2, self_deprecation: -0.3, emoji: 0.3, nickname: 0.2}
    frustration: {sarcasm: 0.8, warmth: -0.4, length: -0.5, humour: -0.2, emoji: -0.4, nickname: -0.2}
    jealousy: {sarcasm: 0.5, formality: 0.1, warmth: -0.3, length: -0.2, humour: -0.1, self_deprecation: 0.2, emoji: -0.2, nickname: -0.3}
    vulnerability: {sarcasm: -0.7, formality: 0.2, warmth: 0.3, length: 0.2, humour: -0.3, self_deprecation: 0.5, emoji: -0.5, nickname: -0.2}
    confidence: {sarcasm: 0.2, warmth: 0.3, length: -0.1, humour: 0.1, self_deprecation: -0.5, emoji: 0.1, nickname: 0.1}
    curiosity: {warmth: 0.2, length: 0.3, humour: 0.05, emoji: 0.15, nickname: 0.05}
    affection: {sarcasm: -0.5, formality: -0.1, warmth: 0.8, length: 0.1, humour: 0.1, self_deprecation: -0.2, emoji: 0.7, nickname: 0.8}
    defensiveness: {sarcasm: 0.7, formality: 0.3, warmth: -0.6, length: -0.4, humour: -0.3, emoji: -0.5, nickname: -0.5}
