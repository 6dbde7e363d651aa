/** The API page. Swagger UI comes from its own script, which the page loads first. */

import { element } from "../dom.ts";

declare function SwaggerUIBundle(options: Record<string, unknown>): void;

const container = element("#api-docs");

SwaggerUIBundle({
  domNode: container,
  url: container.dataset.url,
  defaultModelsExpandDepth: 0,
  // Its default validator is a third party.
  validatorUrl: null,
});

const dark = matchMedia("(prefers-color-scheme: dark)");
const followColourScheme = () => document.documentElement.classList.toggle("dark-mode", dark.matches);
dark.addEventListener("change", followColourScheme);
followColourScheme();
