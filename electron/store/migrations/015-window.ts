export const windowState = `
`;
