from cubemark_tracks.scene.catalog.builtin.recipes import Recipes

asset = Recipes("nature")
