"""The words with which a GM marks something as secret, in English and Russian."""

# The names of the option itself.
SECRET_OPTION_NAMES = ("secret", "тайно", "секрет")
# These mean the same among the words of a hit, or as a column's heading.
SECRET_WORDS = (*SECRET_OPTION_NAMES, "secretly", "hidden", "тайна", "тайное", "секретно", "скрыто", "втайне")
# These say whom something is for, as a column's heading or at either end of a typed line.
GM_ONLY_PHRASES = (
    *("dm only", "gm only", "dm eyes only", "gm eyes only", "not for players", "not for the players"),
    *("только для мастера", "только мастеру", "только для ведущего", "только ведущему", "не для игроков"),
    *("только для дм", "только для гм"),
)
