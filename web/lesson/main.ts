import { Gradebook, isPackaged } from "../src/site/gradebook.ts";
import { mountSite } from "../src/site/site.ts";
import { mountNotation } from "./notation.ts";
import { keepPlace } from "./place.ts";
import { gradedProgress, storedProgress } from "./progress.ts";
import { mountSteps } from "./steps.ts";

mountSite("lesson");
mountNotation(document.querySelector("#notation") as HTMLSelectElement);

if (isPackaged()) {
  const gradebook = new Gradebook();
  document.body.append(gradebook.status);
  // The rest of the site is not in the package.
  for (const link of document.querySelectorAll('a[href^="../"]')) link.replaceWith(...link.childNodes);
  mountSteps(gradedProgress(gradebook));
} else mountSteps(storedProgress);
void keepPlace();
