package client

import "context"

// HasSecret reports whether the Secret exists.
func (c Connection) HasSecret(ctx context.Context, namespace, name string) (bool, error) {
	client, err := c.open(ctx)
	if err != nil {
		return false, err
	}
	secret, err := client.object(ctx, collection{secrets, namespace}, name)
	return secret != nil, err
}
