/** Text files as people really save them, read as cubemark_schema.text.reading reads them. */

const ENCODING_BY_MARK: Record<string, string> = { "255,254": "utf-16le", "254,255": "utf-16be" };

export async function readText(file: Blob): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  try {
    return new TextDecoder(ENCODING_BY_MARK[bytes.subarray(0, 2).join()] ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}
