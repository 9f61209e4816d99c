import { onContentUpdated } from "vitepress";
import DefaultTheme from "vitepress/theme-without-fonts";
import "./manual.css";

export default {
  extends: DefaultTheme,
  setup() {
    onContentUpdated(() => document.querySelector("wide-margin") && import("../../../dist/element.js"));
  },
};
