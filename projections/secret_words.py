"""The words with which a GM marks something as secret, in English and Russian."""

# The names of the option itself.
SECRET_OPTION_NAMES = ("secret", "тайно", "секрет")
# These mean the same among the words of a hit, or as a column's heading.
SECRET_WORDS = (*SECRET_OPTION_NAMES, "secretly", "hidden", "тайна", "тайное", "секретно", "скрыто", "втайне")
