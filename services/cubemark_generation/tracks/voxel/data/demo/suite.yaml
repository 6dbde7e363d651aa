name: demo
description: >-
  Example builds at three levels of quality, shipped so that you can try the arena without an API key.
  They measure no model.
grid: 256
palette: simple
# Unlike the built-in suites, so that the demo never shares their leaderboards.
attempts: 1
prompts:
  - id: lighthouse
    prompt: A lighthouse on a rocky island, with a keeper's house and a sailing boat
  - id: temple-garden
    prompt: A pagoda in a garden, with a bridge over a pond
  - id: watermill
    prompt: A watermill beside a stream
  - id: castle
    prompt: A castle with a moat and a drawbridge
  - id: locomotive
    prompt: A steam locomotive on its track
  - id: floating-island
    prompt: An island floating in the sky, with trees and a waterfall
