// For the type checker and editors, as ../index.d.ts is.
export * from "../../../../client-sdk/web/src/playback.js";
