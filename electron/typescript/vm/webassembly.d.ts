// Node's types leave WebAssembly out, and the host is checked without those of the DOM.
declare namespace WebAssembly {
  function compile(bytes: Uint8Array): Promise<Module>;
  class Module {}
  class Instance {
    constructor(module: Module, imports: object);
    readonly exports: object;
  }
  class Memory {
    constructor(pages: { initial: number; maximum: number });
    readonly buffer: ArrayBuffer;
    grow(pages: number): number;
  }
}
