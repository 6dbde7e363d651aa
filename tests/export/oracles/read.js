/** Prints what other people's readers make of each .glb or .schem file that is named. */

import { Buffer } from "node:buffer";
import validator from "gltf-validator";
import nbt from "prismarine-nbt";
import { Schematic } from "prismarine-schematic";

async function validate(bytes) {
  return (await validator.validateBytes(bytes)).issues.messages;
}

/** Each block that is not air, as x, y, z, its name and its properties. */
async function readSchematic(bytes) {
  const schematic = await Schematic.read(await asVersion2(Buffer.from(bytes)));
  const blocks = [];
  await schematic.forEach((block, { x, y, z }) => {
    if (block.name !== "air") {
      blocks.push([x, y, z, block.name, block.getProperties()]);
    }
  });
  return blocks;
}

/** prismarine-schematic knows only version 2, which has the same palette and data under other names. */
async function asVersion2(buffer) {
  const inner = (await nbt.parse(buffer)).parsed.value.Schematic?.value;
  if (!inner) return buffer;
  const { Palette, Data } = inner.Blocks.value;
  return nbt.writeUncompressed(
    nbt.comp({ ...inner, Palette, BlockData: Data }, "Schematic"),
  );
}

const reports = [];
for (const path of Deno.args) {
  reports.push(
    await (path.endsWith(".glb") ? validate : readSchematic)(
      await Deno.readFile(path),
    ),
  );
}
console.log(JSON.stringify(reports));
