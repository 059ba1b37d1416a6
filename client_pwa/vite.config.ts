import { defineConfig } from "vitest/config";

export default defineConfig({
  esbuild: { jsx: "automatic", jsxImportSource: "preact" },
  build: { target: ["es2022", "safari16"] },
  test: { include: ["src/**/*.test.ts"] },
});
