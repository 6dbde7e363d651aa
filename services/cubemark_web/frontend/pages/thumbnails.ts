/** Any page of thumbnails. To an image, a picture that is still being drawn is just an error. */

import { loadPicture } from "../panel/files.ts";

async function retry(image: HTMLImageElement): Promise<void> {
  const frame = image.parentElement!;
  frame.dataset.state = "loading";
  try {
    await loadPicture(image, image.src);
    delete frame.dataset.state;
  } catch (error) {
    frame.dataset.state = "failed";
    frame.title = (error as Error).message;
  }
}

for (const image of document.querySelectorAll<HTMLImageElement>(".thumbnail img")) {
  if (image.complete && !image.naturalWidth) retry(image);
  else image.addEventListener("error", () => retry(image), { once: true });
}
