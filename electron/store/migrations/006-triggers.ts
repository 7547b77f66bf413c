export const triggers = ``;
