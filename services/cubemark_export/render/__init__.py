"""A renderer that needs no browser and no GPU. The same input gives the same pixels.

`meshes.render` draws a `scene.MeshScene` of triangles, and `blocks.render` a voxel build. Python checks and arranges
what is to be drawn. The loops over pixels are in `kernel/`, where Deno compiles them to machine code.
"""
