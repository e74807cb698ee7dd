"""The game mechanics, a file each. None of them knows the name of a rule set.

The fold imports every file here, and each registers its own handlers (`handlers`) and timers (`timers`).
"""
