export const inbox = `
`;
