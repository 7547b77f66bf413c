export const outcomes = ``;
