"""glTF files that game.modelling builds from dimensions, at 1:1."""
