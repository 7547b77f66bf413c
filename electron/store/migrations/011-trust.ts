export const trust = `
`;
