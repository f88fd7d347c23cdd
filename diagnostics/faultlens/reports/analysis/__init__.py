"""What each of the analyst's tools shows, says and exports."""
