"""The campaign as a story: what came before what, and the times that follow from that."""
