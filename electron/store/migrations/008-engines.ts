export const engines = ``;
