from storage.roles import Role

PERSONAL = dict.fromkeys(("tasks", "sprints", "nudges", "arbiters"), Role.EXPORTED)
