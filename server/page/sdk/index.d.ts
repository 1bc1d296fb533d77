// For the type checker and editors. The server answers /sdk/ with the package itself.
export * from "../../../client-sdk/web/index.js";
