"""The records that online tables keep of a game: Foundry worlds and Fantasy Grounds campaigns."""
