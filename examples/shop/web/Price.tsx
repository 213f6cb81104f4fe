export const Price = ({ cents }: { cents: number }) => <span>${(cents / 100).toFixed(2)}</span>;
