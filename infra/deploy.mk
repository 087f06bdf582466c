# `make deploy`. A deployment's own settings are in a file that git ignores, so that no checkout
# changes them. An empty setting leaves the choice to samconfig.toml, or to the AWS profile.
DEPLOYMENT ?= default
SETTINGS := deployments/$(DEPLOYMENT).mk

STACK ?= $(if $(filter-out default,$(DEPLOYMENT)),tempter-$(DEPLOYMENT))
ARCH ?= arm64
-include $(SETTINGS)

# SAM silently drops whatever is not Name=value, such as the rest of a value after a space.
deploy: export PARAMS_FORM := ^ *(file://.+|([A-Za-z0-9]+=("[^"]*"|'[^']*'|([^ "'\]|\\.)+)( +|$$))*)$$
deploy: export TAGS := $(TAGS)

# PARAMS and TAGS each reach SAM as one word, with their quotes.
.PHONY: deploy
deploy: ## Build and deploy to AWS [DEPLOYMENT=name] [STACK= REGION= PROFILE= ARCH=arm64|x86_64 TAGS=] [PARAMS='Name=value Name="a value" …']
	@printf '%s\n' "$$PARAMS" | grep -Eq "$$PARAMS_FORM" || \
		{ echo 'PARAMS must be Name=value pairs. Quote a value that is empty or has a space: GradePrefix="week 1/"' >&2; exit 1; }
	@test -e $(SETTINGS) -o '$(origin DEPLOYMENT)' != file -o -z '$(wildcard deployments/*.mk)' || \
		{ echo 'Say which deployment you mean with DEPLOYMENT=NAME. There are: $(basename $(notdir $(wildcard deployments/*.mk)))' >&2; exit 1; }
	@test ! -e $(SETTINGS) -o -z '$(filter command,$(origin STACK) $(origin REGION) $(origin PROFILE))' || \
		test "$$(grep -cxF -e 'STACK := $(STACK)' -e 'REGION := $(REGION)' -e 'PROFILE := $(PROFILE)' $(SETTINGS))" = 3 || \
		{ echo '$(SETTINGS) has another stack, region or profile. For a second stack, give DEPLOYMENT=NAME; or else edit that file.' >&2; exit 1; }
	@case " $$PARAMS" in *' Architecture='*) echo 'Give the architecture as ARCH, which the build needs too.' >&2; exit 1; esac
	@mkdir -p deployments
	@printf '%s := %s\n' STACK '$(STACK)' REGION '$(REGION)' PROFILE '$(PROFILE)' ARCH '$(ARCH)' TAGS "$$TAGS" | sed 's/#/\\#/g; s/\$$/$$$$/g' > $(SETTINGS)
	sam build --parameter-overrides Architecture=$(ARCH)
	sam deploy $(STACK:%=--stack-name %) $(REGION:%=--region %) $(PROFILE:%=--profile %) $${TAGS:+--tags "$$TAGS"} \
		--parameter-overrides Architecture=$(ARCH) $${PARAMS:+"$$PARAMS"}
