package fakegithub

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// object is JSON in GitHub's shapes. Most fields are here only because its description requires them.
type object map[string]any

func (o object) and(more object) object {
	maps.Copy(o, more)
	return o
}

// fill sets each of the space-separated fields that is not yet set.
func (o object) fill(value any, fields string) object {
	for field := range strings.FieldsSeq(fields) {
		if _, set := o[field]; !set {
			o[field] = value
		}
	}
	return o
}

// node adds what nearly every object has.
func (s *Server) node(id int64, fields object) object {
	return fields.and(object{"id": id, "node_id": fmt.Sprint("node", id)}).fill(s.URL, "url")
}

func each[T any](items []T, render func(T) object) []object {
	rendered := []object{}
	for _, item := range items {
		rendered = append(rendered, render(item))
	}
	return rendered
}

func (s *Server) userJSON(login string) object {
	return s.node(1, object{"login": login, "type": s.accounts[strings.ToLower(login)], "site_admin": false, "gravatar_id": nil}).
		fill(s.URL, `avatar_url events_url followers_url following_url gists_url html_url organizations_url
			received_events_url repos_url starred_url subscriptions_url`)
}

func (s *Server) profileJSON(login string) object {
	return s.userJSON(login).and(object{"user_view_type": "public"}).fill(s.started, "created_at updated_at").
		fill(nil, "bio blog company email hireable location name").fill(0, "followers following public_gists public_repos")
}

func (s *Server) appJSON() object {
	return s.node(s.app.id, object{
		"slug": s.app.slug, "name": s.app.slug, "owner": s.userJSON(s.app.slug + "[bot]"),
		"description": nil, "permissions": object{"issues": "write"}, "events": []string{},
	}).fill(s.URL, "external_url html_url").fill(s.started, "created_at updated_at")
}

func (s *Server) installationJSON(owner string) object {
	// In a list, the description asks the account to be a user and an enterprise at once.
	account := s.userJSON(owner).fill(owner, "name slug").fill(s.started, "created_at updated_at")
	return object{
		"id": slices.Index(s.app.owners, owner) + 1, "app_id": s.app.id, "app_slug": s.app.slug,
		"account": account, "target_id": 1, "target_type": s.accounts[owner],
		"repository_selection": "all", "permissions": object{"issues": "write"}, "events": []string{},
	}.fill(s.URL, "access_tokens_url html_url repositories_url").fill(s.started, "created_at updated_at").
		fill(nil, "single_file_name suspended_at suspended_by")
}

func (s *Server) repoJSON(repo *repository) object {
	web := s.URL + "/" + repo.name
	return s.node(repo.id, object{
		"name": path.Base(repo.name), "full_name": repo.name, "owner": s.userJSON(repo.owner()), "private": true,
		"html_url": web, "clone_url": web + ".git", "default_branch": "main", "topics": []string{},
		"archived": repo.archived, "has_issues": repo.hasIssues,
	}).fill(web, `archive_url assignees_url blobs_url branches_url collaborators_url comments_url commits_url compare_url
			contents_url contributors_url deployments_url downloads_url events_url forks_url git_commits_url git_refs_url
			git_tags_url git_url hooks_url issue_comment_url issue_events_url issues_url keys_url labels_url languages_url
			merges_url milestones_url notifications_url pulls_url releases_url ssh_url stargazers_url statuses_url
			subscribers_url subscription_url svn_url tags_url teams_url trees_url`).
		fill(false, "disabled fork has_discussions has_downloads has_pages has_projects has_wiki").
		fill(0, "forks forks_count network_count open_issues open_issues_count size stargazers_count subscribers_count watchers watchers_count").
		fill(nil, "description homepage language license mirror_url").fill(s.started, "created_at pushed_at updated_at")
}

func (s *Server) labelJSON(l *label) object {
	return s.node(l.id, object{"name": l.Name, "color": l.Color, "description": l.Description, "default": false})
}

func (s *Server) webURL(i *issue) string {
	if i.isPull() {
		return fmt.Sprintf("%s/%s/pull/%d", s.URL, i.repo.name, i.number)
	}
	return fmt.Sprintf("%s/%s/issues/%d", s.URL, i.repo.name, i.number)
}

func (s *Server) apiURL(i *issue) string {
	return fmt.Sprintf("%s%s/repos/%s/issues/%d", s.URL, APIPath, i.repo.name, i.number)
}

// threadJSON is what an issue and a pull request have in common.
func (s *Server) threadJSON(i *issue) object {
	return s.node(int64(i.number), object{
		"number": i.number, "url": s.apiURL(i), "html_url": s.webURL(i), "user": s.userJSON(i.author),
		"title": i.title, "body": i.body, "state": i.state, "locked": i.locked,
		"labels": each(i.labels, s.labelJSON), "assignees": each(i.assignees, s.userJSON),
		"created_at": i.created, "updated_at": i.updated, "author_association": "NONE", "comments_url": s.URL,
	}).fill(nil, "assignee closed_at milestone")
}

func (s *Server) issueJSON(i *issue) object {
	comments := 0
	for _, c := range i.repo.comments {
		if c.issue == i {
			comments++
		}
	}
	rendered := s.threadJSON(i).and(object{"comments": comments}).fill(s.URL, "events_url labels_url repository_url")
	if i.isPull() {
		rendered["pull_request"] = object{}.fill(s.webURL(i), "url html_url diff_url patch_url")
	}
	return rendered
}

func (s *Server) pullJSON(i *issue) object {
	branch := func(name string) object {
		return object{"repo": s.repoJSON(i.repo), "user": s.userJSON(i.author)}.fill(cmp.Or(name, "main"), "label ref sha")
	}
	links := object{}.fill(object{"href": s.URL}, "comments commits html issue review_comment review_comments self statuses")
	pull := s.threadJSON(i).and(object{"_links": links, "base": branch(i.base), "head": branch(i.head).and(object{"sha": i.tip})}).
		fill(s.URL, "commits_url diff_url issue_url patch_url review_comment_url review_comments_url statuses_url").
		fill(nil, "auto_merge merge_commit_sha merged_at")
	if i.merged.IsZero() {
		return pull
	}
	return pull.and(object{"merged_at": i.merged, "merge_commit_sha": i.landed[0]})
}

func (s *Server) fileJSON(file File) object {
	rendered := object{"filename": file.Name, "status": "added", "sha": nil}.
		fill(s.URL, "blob_url contents_url raw_url").fill(0, "additions changes deletions")
	if file.Previous != "" {
		return rendered.and(object{"status": "renamed", "previous_filename": file.Previous})
	}
	return rendered
}

func (s *Server) commentJSON(c *comment) object {
	return s.node(c.id, object{
		"html_url": fmt.Sprintf("%s#issuecomment-%d", s.webURL(c.issue), c.id), "issue_url": s.apiURL(c.issue),
		"user": s.userJSON(c.author), "body": c.body, "created_at": c.created, "updated_at": c.updated,
	})
}

func (s *Server) reactionJSON(r reaction) object {
	return s.node(1, object{"user": s.userJSON(r.login), "content": r.content, "created_at": now()})
}
