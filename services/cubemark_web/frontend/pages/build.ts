/** One build's own page. */

import { element } from "../dom.ts";
import { ViewerPanel } from "../panel/mod.ts";

const root = element("#build");
new ViewerPanel(root).show(root.dataset.build!, root.dataset.name!);
