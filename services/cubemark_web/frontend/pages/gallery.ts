/** Any page of thumbnails. */

import { retryThumbnails } from "../panel/thumbnails.ts";

retryThumbnails();
