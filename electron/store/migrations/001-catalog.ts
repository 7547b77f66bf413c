export const catalog = ``;
