"""The rules of a member's world, in `model`, and the statistics behind insights, in `insights`."""
