package inventory

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/scan/terraform/provider"
	"driftbot/internal/scan/terraform/relay"
	"driftbot/internal/scan/terraform/trail"
	"driftbot/internal/system/proc"
)

// This file finds out which accounts a stack's providers work in.

// An Access is one configured provider. It holds credentials.
type Access struct {
	Cloud, Account, Region string
	Settings               provider.Values
	Setup                  relay.Setup

	canList bool
}

// Identify asks each provider of a cloud that can be searched where it works.
func Identify(ctx context.Context, clients []*relay.Client) []Access {
	const patience = 30 * time.Second // it keeps the stack's own count of retries
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var all []Access
	for _, client := range clients {
		cloud := cloudOf(path.Base(client.Address))
		isKnown := slices.ContainsFunc(all, func(known Access) bool { return slices.Equal(known.Setup.Request, client.Request) })
		if cloud == nil || len(cloud.Kinds) == 0 || isKnown {
			continue
		}
		access, _ := identify(ctx, cloud, client) // the stack's report names a cloud that is not searched
		all = append(all, access)
	}
	return all
}

func identify(ctx context.Context, cloud *catalog.Cloud, client *relay.Client) (Access, error) {
	access := Access{Cloud: cloud.Provider, Setup: client.Setup}
	p, err := provider.New(ctx, client)
	if err != nil {
		return access, err
	}
	access.canList = p.CanList()
	if access.Settings, err = p.Settings(); err != nil {
		return access, err
	}
	if !access.reaches(cloud, cloud.Account.Service) {
		return access, errElsewhere
	}
	account, err := p.ReadData(ctx, cloud.Account.Data, nil)
	if err != nil {
		return access, err
	}
	region, err := p.ReadData(ctx, cloud.Region.Data, nil)
	if err != nil {
		return access, err
	}
	access.Account = textAt(account, cloud.Account.Attribute)
	access.Region = textAt(region, cloud.Region.Attribute)
	return access, nil
}

var errElsewhere = errors.New("the provider has endpoints of its own, and none for this service")

// reaches keeps a stack that talks to an emulator or a private endpoint from sending its credentials to the public cloud.
func (a Access) reaches(cloud *catalog.Cloud, service string) bool {
	isSet := func(url string) bool { return url != "" }
	var hasEndpoints bool
	blocks, _ := a.Settings[cloud.Endpoints].([]any)
	for _, block := range blocks {
		endpoints, _ := block.(provider.Values)
		for name := range maps.Keys(endpoints) {
			hasEndpoints = hasEndpoints || isSet(textAt(endpoints, name))
		}
	}
	hasOwn := slices.ContainsFunc(textsAt(a.Settings, cloud.Endpoints+"."+service), isSet)
	return !hasEndpoints || hasOwn || isSet(proc.Getenv(a.Setup.Caller.Env, cloud.EndpointVariable))
}

// Searched names the clouds in which every provider of the stack's has said where it works.
func Searched(all []Access) []string {
	cloudOf := func(a Access) string { return a.Cloud }
	return drift.Without(pie.Map(all, cloudOf), pie.Map(pie.FilterNot(all, Access.IsIdentified), cloudOf))
}

// Log returns the account's log of calls, for a stack in this folder.
func (a Access) Log(folder string) *trail.Log {
	return &trail.Log{Account: a.Account, Region: a.Region, Settings: a.Settings, Env: a.Setup.Caller.Env, Folder: folder}
}

// IsIdentified reports whether its account is known.
func (a Access) IsIdentified() bool { return a.Account != "" }
